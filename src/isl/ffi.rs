//! The part of isl's C interface that is used, and owning handles for its objects.

use super::session::give_up;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};

pub type Raw = *mut c_void;
pub const PARAM: c_int = 1;
pub const IN: c_int = 2;
pub const SET: c_int = 3;
pub const DIV: c_int = 4;
pub const ON_ERROR_CONTINUE: c_int = 1;

unsafe extern "C" {
    pub fn isl_ctx_alloc() -> Raw;
    pub fn isl_options_set_on_error(ctx: Raw, action: c_int) -> c_int;
    pub fn isl_ctx_set_max_operations(ctx: Raw, limit: c_ulong);
    pub fn isl_ctx_reset_operations(ctx: Raw);
    pub fn isl_ctx_reset_error(ctx: Raw);
    pub fn isl_ctx_abort(ctx: Raw);
    pub fn isl_ctx_resume(ctx: Raw);
    /// The C library's.
    pub fn clock() -> c_long;

    pub fn isl_id_alloc(ctx: Raw, name: *const c_char, user: *mut c_void) -> Raw;
    pub fn isl_id_get_user(id: Raw) -> *mut c_void;
    pub fn isl_space_params_alloc(ctx: Raw, count: c_uint) -> Raw;
    pub fn isl_space_set_dim_id(space: Raw, kind: c_int, at: c_uint, id: Raw) -> Raw;

    pub fn isl_val_int_from_si(ctx: Raw, value: c_long) -> Raw;
    pub fn isl_val_is_int(value: Raw) -> c_int;
    pub fn isl_val_cmp_si(value: Raw, other: c_long) -> c_int;
    pub fn isl_val_get_num_si(value: Raw) -> c_long;

    pub fn isl_aff_zero_on_domain_space(space: Raw) -> Raw;
    pub fn isl_aff_set_coefficient_val(aff: Raw, kind: c_int, at: c_int, value: Raw) -> Raw;
    pub fn isl_aff_set_constant_val(aff: Raw, value: Raw) -> Raw;
    pub fn isl_aff_dim(aff: Raw, kind: c_int) -> c_int;
    pub fn isl_aff_get_coefficient_val(aff: Raw, kind: c_int, at: c_int) -> Raw;
    pub fn isl_aff_get_constant_val(aff: Raw) -> Raw;
    pub fn isl_aff_get_denominator_val(aff: Raw) -> Raw;
    pub fn isl_aff_get_div(aff: Raw, at: c_int) -> Raw;
    pub fn isl_aff_get_domain_space(aff: Raw) -> Raw;
    pub fn isl_aff_scale_val(aff: Raw, by: Raw) -> Raw;
    pub fn isl_space_get_dim_id(space: Raw, kind: c_int, at: c_uint) -> Raw;

    pub fn isl_pw_aff_from_aff(aff: Raw) -> Raw;
    pub fn isl_pw_aff_add(a: Raw, b: Raw) -> Raw;
    pub fn isl_pw_aff_min(a: Raw, b: Raw) -> Raw;
    pub fn isl_pw_aff_max(a: Raw, b: Raw) -> Raw;
    pub fn isl_pw_aff_union_add(a: Raw, b: Raw) -> Raw;
    pub fn isl_pw_aff_intersect_params(value: Raw, set: Raw) -> Raw;
    pub fn isl_pw_aff_scale_val(value: Raw, by: Raw) -> Raw;
    pub fn isl_pw_aff_scale_down_val(value: Raw, by: Raw) -> Raw;
    pub fn isl_pw_aff_floor(value: Raw) -> Raw;
    pub fn isl_pw_aff_coalesce(value: Raw) -> Raw;
    pub fn isl_pw_aff_nonneg_set(value: Raw) -> Raw;
    pub fn isl_pw_aff_zero_set(value: Raw) -> Raw;
    pub fn isl_pw_aff_non_zero_set(value: Raw) -> Raw;
    pub fn isl_pw_aff_foreach_piece(value: Raw, visit: extern "C" fn(Raw, Raw, Raw) -> c_int, user: Raw) -> c_int;

    pub fn isl_basic_set_universe(space: Raw) -> Raw;
    pub fn isl_basic_set_add_constraint(set: Raw, constraint: Raw) -> Raw;
    pub fn isl_inequality_from_aff(aff: Raw) -> Raw;
    pub fn isl_equality_from_aff(aff: Raw) -> Raw;

    pub fn isl_set_empty(space: Raw) -> Raw;
    pub fn isl_set_intersect(a: Raw, b: Raw) -> Raw;
    pub fn isl_set_union(a: Raw, b: Raw) -> Raw;
    pub fn isl_set_subtract(a: Raw, b: Raw) -> Raw;
    pub fn isl_set_gist(set: Raw, context: Raw) -> Raw;
    pub fn isl_set_coalesce(set: Raw) -> Raw;
    pub fn isl_set_remove_divs(set: Raw) -> Raw;
    pub fn isl_set_remove_redundancies(set: Raw) -> Raw;
    pub fn isl_set_compute_divs(set: Raw) -> Raw;
    pub fn isl_set_simple_hull(set: Raw) -> Raw;
    pub fn isl_set_from_basic_set(set: Raw) -> Raw;
    pub fn isl_set_is_empty(set: Raw) -> c_int;
    pub fn isl_set_is_subset(a: Raw, b: Raw) -> c_int;
    pub fn isl_set_dim(set: Raw, kind: c_int) -> c_int;
    pub fn isl_set_get_dim_id(set: Raw, kind: c_int, at: c_uint) -> Raw;
    pub fn isl_set_project_out(set: Raw, kind: c_int, first: c_uint, count: c_uint) -> Raw;
    pub fn isl_set_from_params(set: Raw) -> Raw;
    pub fn isl_set_move_dims(set: Raw, to: c_int, to_at: c_uint, from: c_int, from_at: c_uint, count: c_uint) -> Raw;
    pub fn isl_set_dim_is_bounded(set: Raw, kind: c_int, at: c_uint) -> c_int;
    pub fn isl_set_dim_has_lower_bound(set: Raw, kind: c_int, at: c_uint) -> c_int;
    pub fn isl_set_dim_min(set: Raw, at: c_int) -> Raw;
    pub fn isl_set_dim_min_val(set: Raw, at: c_int) -> Raw;
    pub fn isl_set_get_stride_info(set: Raw, at: c_int) -> Raw;
    pub fn isl_stride_info_get_stride(info: Raw) -> Raw;
    pub fn isl_stride_info_get_offset(info: Raw) -> Raw;
    pub fn isl_set_foreach_basic_set(set: Raw, visit: extern "C" fn(Raw, Raw) -> c_int, user: Raw) -> c_int;
    pub fn isl_basic_set_foreach_constraint(set: Raw, visit: extern "C" fn(Raw, Raw) -> c_int, user: Raw) -> c_int;
    pub fn isl_constraint_is_equality(constraint: Raw) -> c_int;
    pub fn isl_constraint_get_aff(constraint: Raw) -> Raw;
}

macro_rules! handles {
    ($($name:ident $copy:ident $free:ident,)*) => {$(
        unsafe extern "C" {
            fn $copy(object: Raw) -> Raw;
            fn $free(object: Raw) -> Raw;
        }

        /// Owns one reference to a live isl object.
        pub struct $name(pub Raw);

        impl $name {
            /// Takes over what an isl function gave.
            pub fn own(given: Raw) -> $name {
                if given.is_null() { give_up() } else { $name(given) }
            }

            /// A reference for an isl function to take.
            pub fn copy(&self) -> Raw {
                unsafe { $copy(self.0) }
            }
        }

        impl Clone for $name {
            fn clone(&self) -> $name {
                $name::own(self.copy())
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                unsafe { $free(self.0) };
            }
        }
    )*};
}

handles! {
    RawSet isl_set_copy isl_set_free,
    BasicSet isl_basic_set_copy isl_basic_set_free,
    Constraint isl_constraint_copy isl_constraint_free,
    Aff isl_aff_copy isl_aff_free,
    PwAff isl_pw_aff_copy isl_pw_aff_free,
    Val isl_val_copy isl_val_free,
    Id isl_id_copy isl_id_free,
    Space isl_space_copy isl_space_free,
    StrideInfo isl_stride_info_copy isl_stride_info_free,
}

/// isl's sizes and statuses are negative on failure.
pub fn checked(result: c_int) -> c_int {
    if result < 0 { give_up() } else { result }
}

/// A `foreach` callback that appends what it is given to the `Vec<Raw>` behind `user`, so nothing unwinds through C.
pub extern "C" fn collect(object: Raw, user: Raw) -> c_int {
    unsafe { (*user.cast::<Vec<Raw>>()).push(object) };
    0
}

pub extern "C" fn collect_pair(first: Raw, second: Raw, user: Raw) -> c_int {
    collect(first, user) + collect(second, user)
}

/// What a `foreach` function hands to [`collect`] or [`collect_pair`].
pub fn collected(for_each: impl FnOnce(Raw) -> c_int) -> Vec<Raw> {
    let mut objects = Vec::<Raw>::new();
    checked(for_each((&raw mut objects).cast()));
    objects
}
