//! Compiling a pass twice, plain and for AVX2, with the user's closure inlined into both.
//!
//! Two things make that work with no annotation on the closure:
//!
//! - Each column reaches the closure as a parameter of its own ([`Spread`]), which tells LLVM that
//!   the columns overlap neither each other nor what the closure captures.
//! - LLVM inlines a large closure only if it has a single caller, and two kernels would be two.
//!   So both kernels call one always-inlined function through a pointer that only becomes known
//!   while LLVM's inliner runs ([`relay`]). The inliner works from callees to callers: it first
//!   folds the closure into that function, and then copies the result into each kernel.
//!
//! Neither affects results. FMA stays off, so both kernels give the same bits.
//!
//! A pass over values that are made of 16-byte vectors, such as matrices, stays plain. Their
//! arithmetic is vectorized already. AVX2 would only copy them in 32-byte pieces, and such a load
//! stalls after two narrower stores.
#![allow(unsafe_code)]

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    Plain,
    #[cfg(target_arch = "x86_64")]
    Avx2,
}

/// A loop to be compiled into each kernel; `run` must be `#[inline(always)]`.
pub(crate) trait Loop {
    fn run(self);
}

impl Kernel {
    pub(crate) fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if std::is_x86_feature_detected!("avx2")
            && !std::env::var_os("THRONG_SIMD").is_some_and(|it| it.eq_ignore_ascii_case("off"))
        {
            return Self::Avx2;
        }
        Self::Plain
    }

    #[inline]
    pub(crate) fn run(self, pass: impl Loop) {
        match self {
            Self::Plain => plain(pass),
            // SAFETY: Only `detect` makes this variant, after it has found the feature.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => unsafe { avx2(pass) },
        }
    }
}

pub(crate) const fn is_made_of_vectors<T>() -> bool {
    align_of::<T>() == 16 && size_of::<T>() > 32
}

#[inline(never)]
fn plain(pass: impl Loop) {
    pass.run();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2(pass: impl Loop) {
    pass.run();
}

/// Hints that a value will be used soon, unless it is so large that most of it may not be.
#[inline(always)]
pub(crate) fn prefetch_value<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    if (1..=64).contains(&size_of::<T>()) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: Every x86-64 has the instruction, and it takes any address.
        let prefetch = |address| unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
        prefetch(value.cast());
        // Columns start on a cache line, so only other sizes can straddle two.
        if !size_of::<T>().is_power_of_two() {
            prefetch(value.cast::<i8>().wrapping_add(size_of::<T>() - 1));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Returns `function`, in a way that rustc and LLVM's early passes cannot see through.
#[inline(always)]
fn relay<F: Copy>(function: F) -> F {
    #[inline]
    fn load<F: Copy>(function: &F) -> F {
        *function
    }
    let load: fn(&F) -> F = load;
    load(&function)
}

/// A tuple that can be passed to `body` by way of one function parameter for each element.
pub(crate) trait Spread: Sized {
    fn spread<Body: FnMut(Self, usize)>(self, len: usize, body: &mut Body);
}

#[inline(always)]
pub(crate) fn spread1<T>(value: T, len: usize, body: &mut impl FnMut(T, usize)) {
    (value,).spread(len, &mut |(value,), len| body(value, len));
}

macro_rules! tuple_spread {
    ($($name:ident $value:ident $index:tt),*) => {
        impl<$($name),*> Spread for ($($name,)*) {
            #[inline(always)]
            fn spread<Body: FnMut(Self, usize)>(self, len: usize, body: &mut Body) {
                #[inline(always)]
                #[allow(clippy::too_many_arguments)]
                fn call<$($name,)* Body: FnMut(($($name,)*), usize)>(
                    $($value: $name,)*
                    len: usize,
                    body: &mut Body,
                ) {
                    body(($($value,)*), len);
                }
                let call: fn($($name,)* usize, &mut Body) = call;
                relay(call)($(self.$index,)* len, body);
            }
        }
    };
}

crate::for_each_tuple!(tuple_spread);
