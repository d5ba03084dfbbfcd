//! Takes each annotated region from pragma to text.
