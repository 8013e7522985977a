//! Each method and kernel beside the textbook search, on one thread.

mod textbook;

use std::hint::black_box;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use queens::{Counter, Kernel, Method, known};

fn methods(criterion: &mut Criterion) {
    for (n, methods) in [
        (10, &[Method::Array, Method::Permutations][..]),
        (14, &[Method::Rows, Method::Colour]),
        (17, &[Method::Colour]),
    ] {
        let expected = known::solutions(n).expect("a published size").value;
        let mut group = criterion.benchmark_group(format!("n{n}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        if n <= 14 {
            group.bench_function("textbook", |bencher| {
                bencher
                    .iter(|| assert_eq!(u128::from(textbook::count(black_box(n as u32))), expected))
            });
        }
        for &method in methods {
            let has_vectors = matches!(method, Method::Rows | Method::Colour);
            for kernel in Kernel::available()
                .into_iter()
                .filter(|&kernel| has_vectors || kernel == Kernel::Scalar)
            {
                let mut counter = Counter::new().threads(1).method(method).kernel(kernel);
                group.bench_function(format!("{method}/{kernel}"), |bencher| {
                    bencher.iter(|| assert_eq!(counter.count(n).expect("a count").value, expected))
                });
            }
        }
        group.finish();
    }
}

criterion_group!(benches, methods);
criterion_main!(benches);
