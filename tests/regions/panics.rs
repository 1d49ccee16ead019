// SPDX-License-Identifier: GPL-2.0
//! A function that a panic leaves. Its own drops are inside, and its caller's outside.

use std::os::unix::process::parent_id;
use std::panic;

struct Cleanup(u32);

impl Drop for Cleanup {
    fn drop(&mut self) {
        work(self.0);
    }
}

#[inline(never)]
fn work(calls: u32) {
    for _ in 0..calls {
        let _ = parent_id();
    }
}

mod parser {
    #[inline(never)]
    pub fn parse(round: u32) -> u32 {
        let _own = super::Cleanup(2);
        super::work(1);
        if round != 1 {
            panic!("round {}", round);
        }
        round
    }
}

fn main() {
    panic::set_hook(Box::new(|_| println!("a panic")));
    for round in 0..3 {
        work(100);
        let result = panic::catch_unwind(|| {
            let _caller = Cleanup(100);
            parser::parse(round)
        });
        work(100);
        println!("{:?}", result.ok());
    }
}
