//! Times the parts of the library on one thread. `cargo bench -- join` runs one group.

#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../examples/textbook.rs"]
mod textbook;

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use indicatif::ProgressBar;
use queens::{Board, Checkpoint, Counter, Kernel, Method, Reader, known};

fn counter(method: Method, kernel: Kernel) -> Counter<'static> {
    Counter::new().threads(1).method(method).kernel(kernel)
}

/// A fast wrong count must not pass for a gain.
fn check(n: usize, count: u128) {
    assert_eq!(Some(count), known::solutions(n).map(|published| published.value));
}

fn count(n: usize, method: Method, kernel: Kernel) {
    let count = counter(method, kernel).count(black_box(n)).expect("the method counts this board");
    check(n, count.value);
}

/// Each method beside the textbook search, at a size that the slowest of them finishes quickly.
fn methods(criterion: &mut Criterion) {
    let slow = [Method::Permutations, Method::Array, Method::Tightest].as_slice();
    let fast = [Method::Rows, Method::Colour, Method::Rings].as_slice();
    let one_thread =
        rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
    let by_textbook = |n: u32| one_thread.install(|| textbook::count(n, &ProgressBar::hidden()));
    let mut group = criterion.benchmark_group("methods");
    for (n, methods) in [(10, slow), (14, fast)] {
        group.bench_function(BenchmarkId::new("textbook", n), |bencher| {
            bencher.iter(|| check(n, by_textbook(black_box(n as u32)).into()))
        });
        for &method in methods {
            group.bench_function(BenchmarkId::new(method.to_string(), n), |bencher| {
                bencher.iter(|| count(n, method, Kernel::Auto))
            });
        }
    }
    group.finish();
}

/// Each method that uses vectors, on each kernel that this CPU has.
fn kernels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernels");
    for (method, n) in [(Method::Rows, 14), (Method::Colour, 18), (Method::Rings, 18)] {
        for kernel in Kernel::available() {
            group.bench_function(BenchmarkId::new(format!("{method}-{n}"), kernel), |bencher| {
                bencher.iter(|| count(n, method, kernel))
            });
        }
    }
    group.finish();
}

/// A few chunks of boards whose whole count would take too long. Their time goes to the join and to
/// the tables that it reads.
fn join(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("join");
    for (n, chunks) in [(20, 192..256), (22, 204..208)] {
        let chunks: Vec<usize> = chunks.collect();
        let sum = |kernel: Kernel| {
            let mut counter = counter(Method::Colour, kernel);
            let count = counter.count_chunks(n, &chunks, Checkpoint::Off, |_, _| {});
            count.expect("the board has these chunks").value
        };
        for kernel in Kernel::available() {
            group.bench_function(BenchmarkId::new(kernel.to_string(), n), |bencher| {
                bencher.iter(|| assert!(sum(kernel) > 0))
            });
        }
    }
    group.finish();
}

/// The 724 solutions of N = 10, in three of the forms that solvers print.
fn reader(criterion: &mut Criterion) {
    let board = Board::new(10).expect("it is small");
    let solutions: Vec<Vec<usize>> = board.solutions().expect("it is small").collect();
    let mut lists = String::new();
    let mut grids = String::new();
    let mut log = String::new();
    for (number, columns) in (1..).zip(&solutions) {
        let from_one: Vec<usize> = columns.iter().map(|column| column + 1).collect();
        lists += &format!("{from_one:?}\n");
        log += &format!("Solution {number}: {from_one:?}\nfound after 0.25 seconds\n");
        for &column in columns {
            grids += &format!("{}Q{}\n", ".".repeat(column), ".".repeat(9 - column));
        }
        grids += "\n";
    }
    let mut group = criterion.benchmark_group("reader");
    for (form, text) in [("lists", lists), ("grids", grids), ("log", log)] {
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(form, |bencher| {
            bencher.iter(|| {
                let reading =
                    Reader::new().read(black_box(text.as_bytes())).expect("the text is clean");
                assert_eq!(reading.boards.len(), solutions.len());
            })
        });
    }
    group.finish();
}

/// An estimate to 5%. The seed is fixed, so every run does the same work.
fn sampler(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sampler");
    for n in [30, 100] {
        let board = Board::new(n).expect("it is small");
        group.bench_function(BenchmarkId::new("approximate", n), |bencher| {
            bencher.iter(|| {
                let mut counter = Counter::new().threads(1);
                counter.approximate(&board, 0.05, Duration::MAX, 1).expect("it can be sampled")
            })
        });
    }
    group.finish();
}

criterion_group! {
    name = benches;
    // Some of these take a second, so criterion's hundred samples would be too many.
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500));
    targets = methods, kernels, join, reader, sampler
}
criterion_main!(benches);
