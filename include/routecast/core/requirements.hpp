// Refuses compilers and flags under which the library would give wrong results.
#pragma once

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error \
    "routecast needs infinity and NaN: infinity means no limit, and NaN input must be detected. Remove -ffast-math, -Ofast or -ffinite-math-only, or add -fno-finite-math-only after it."
#endif

#if defined(__clang__) ? __clang_major__ < 22 && !defined(__apple_build_version__) \
                       : defined(__GNUC__) && __GNUC__ < 16
#error "routecast needs GCC 16 or clang 22. Install one, and check with --version that the build uses it."
#endif
