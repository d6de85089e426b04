//! Two registers used as one with twice the lanes.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Lanes;
use crate::platform::bits::Bits;

#[derive(Clone, Copy)]
pub(crate) struct Twice<V>([V; 2]);

/// A method that does the same to both registers.
macro_rules! on_both {
    ($method:ident(self $(, $step:ident: u32)?)) => {
        #[inline(always)]
        fn $method(self $(, $step: u32)?) -> Self {
            Self([self.0[0].$method($($step)?), self.0[1].$method($($step)?)])
        }
    };
    ($method:ident(self, other)) => {
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
        }
    };
}

impl<V: Bits> BitAnd for Twice<V> {
    type Output = Self;
    on_both!(bitand(self, other));
}

impl<V: Bits> BitOr for Twice<V> {
    type Output = Self;
    on_both!(bitor(self, other));
}

impl<V: Bits> BitXor for Twice<V> {
    type Output = Self;
    on_both!(bitxor(self, other));
}

impl<V: Bits> Not for Twice<V> {
    type Output = Self;
    on_both!(not(self));
}

impl<V: Bits> Bits for Twice<V> {
    on_both!(up(self, step: u32));
    on_both!(down(self, step: u32));
}

impl<V: Lanes> Lanes for Twice<V> {
    type Word = V::Word;
    type Cpu = V::Cpu;
    const COUNT: usize = 2 * V::COUNT;

    fn cpu() -> Option<V::Cpu> {
        V::cpu()
    }
    #[inline(always)]
    fn from_fn(cpu: V::Cpu, word: impl Fn(usize) -> V::Word) -> Self {
        let second = V::from_fn(cpu, |lane| word(V::COUNT + lane));
        Self([V::from_fn(cpu, word), second])
    }
    #[inline(always)]
    fn splat(cpu: V::Cpu, word: V::Word) -> Self {
        Self([V::splat(cpu, word); 2])
    }
    #[inline(always)]
    fn lane(&self, index: usize) -> V::Word {
        self.0[index / V::COUNT % 2].lane(index % V::COUNT)
    }
    on_both!(plus(self, other));
    on_both!(minus(self, other));
    on_both!(where_empty(self));
    #[inline(always)]
    fn occupied_lanes(self) -> u32 {
        self.0[0].occupied_lanes() | self.0[1].occupied_lanes() << V::COUNT
    }
}
