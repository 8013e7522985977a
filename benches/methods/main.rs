//! Each method and kernel beside the textbook search, on one thread. They take turns, and the best
//! time of each counts.

mod textbook;

use std::hint::black_box;
use std::time::Instant;

use queens::{Counter, Kernel, Method, known};

const TURNS: usize = 5;

type Contender = (String, Box<dyn Fn() -> u128>);

fn contenders(n: usize, methods: &[Method]) -> Vec<Contender> {
    let textbook = move || textbook::count(black_box(n as u32)).into();
    let mut all: Vec<Contender> = vec![("textbook".into(), Box::new(textbook))];
    for &method in methods {
        let has_vectors = matches!(method, Method::Rows | Method::Colour);
        let kernels = if has_vectors { Kernel::available() } else { vec![Kernel::Scalar] };
        for kernel in kernels {
            let counter = move || Counter::new().threads(1).method(method).kernel(kernel);
            let count = move || counter().count(n).expect("a count").value;
            all.push((format!("{method}, {kernel}"), Box::new(count)));
        }
    }
    all
}

fn main() {
    println!("| N | method | time | times as fast as the textbook |\n|---|---|---|---|");
    for (n, methods) in
        [(10, [Method::Permutations, Method::Array]), (15, [Method::Rows, Method::Colour])]
    {
        let contenders = contenders(n, &methods);
        let mut best = vec![f64::MAX; contenders.len()];
        for _ in 0..TURNS {
            for ((_, count), best) in contenders.iter().zip(&mut best) {
                let start = Instant::now();
                assert_eq!(Some(count()), known::solutions(n).map(|it| it.value));
                *best = best.min(start.elapsed().as_secs_f64());
            }
        }
        for ((name, _), seconds) in contenders.iter().zip(&best) {
            println!("| {n} | {name} | {:.2} ms | {:.2} |", 1e3 * seconds, best[0] / seconds);
        }
    }
}
