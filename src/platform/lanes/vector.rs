//! Lanes of 64 bits in one register, whatever the instruction set.

/// Runs intrinsics of the instruction set that the enclosing vector type stands for.
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: a vector can only be made from the `Cpu` token of its instruction set, and
        // these intrinsics touch nothing but registers.
        unsafe { $call }
    };
}

/// Defines a vector type, given the name of each intrinsic that it needs.
macro_rules! vector {
    (
        $name:ident($register:ty; $count:literal), $cpu:ident,
        $and:ident, $or:ident, $xor:ident, $add:ident, $sub:ident, $splat:ident,
        |$value:ident, $step:ident| up: $up:expr, down: $down:expr,
        where_empty: $where_empty:expr, occupied_lanes: $occupied_lanes:expr
    ) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name($register);

        vector!(@operator $name, BitAnd bitand $and, BitOr bitor $or, BitXor bitxor $xor);

        impl std::ops::Not for $name {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                Self(intrinsic!($xor(self.0, $splat(!0))))
            }
        }

        impl $crate::platform::bits::Bits for $name {
            #[inline(always)]
            fn up(self, step: u32) -> Self {
                let ($value, $step) = (self.0, step & 63);
                Self(intrinsic!($up))
            }
            #[inline(always)]
            fn down(self, step: u32) -> Self {
                let ($value, $step) = (self.0, step & 63);
                Self(intrinsic!($down))
            }
        }

        impl $crate::platform::lanes::Lanes for $name {
            type Word = u64;
            type Cpu = $cpu;
            const COUNT: usize = $count;

            fn cpu() -> Option<$cpu> {
                $cpu::detect()
            }
            #[inline(always)]
            fn from_fn(_: $cpu, word: impl Fn(usize) -> u64) -> Self {
                Self(bytemuck::cast::<[u64; $count], _>(std::array::from_fn(word)))
            }
            #[inline(always)]
            fn splat(_: $cpu, word: u64) -> Self {
                Self(intrinsic!($splat(word as _)))
            }
            #[inline(always)]
            fn lane(&self, index: usize) -> u64 {
                bytemuck::cast_ref::<_, [u64; $count]>(&self.0)[index % $count]
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                Self(intrinsic!($add(self.0, other.0)))
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                Self(intrinsic!($sub(self.0, other.0)))
            }
            #[inline(always)]
            fn where_empty(self) -> Self {
                let $value = self.0;
                Self(intrinsic!($where_empty))
            }
            #[inline(always)]
            fn occupied_lanes(self) -> u32 {
                let $value = self.0;
                intrinsic!($occupied_lanes)
            }
        }
    };
    (@operator $name:ident, $($trait:ident $method:ident $intrinsic:ident),+) => {$(
        impl std::ops::$trait for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(intrinsic!($intrinsic(self.0, other.0)))
            }
        }
    )+};
}

pub(super) use {intrinsic, vector};
