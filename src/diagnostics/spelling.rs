//! Near-miss suggestions for misspelt names.

/// The candidate that `name` most likely stands for: one a few edits away, or else one that it starts like.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let lowercase = candidate.to_lowercase();
        let distance = strsim::osa_distance(&name, &lowercase);
        let is_near = distance <= name.len().max(candidate.len()).max(3) / 3;
        let is_part =
            name.len().min(candidate.len()) >= 3 && (lowercase.contains(&name) || name.starts_with(&lowercase));
        (is_near || is_part).then_some(((!is_near, distance), candidate))
    });
    scored.min_by_key(|(score, _)| *score).map(|(_, candidate)| candidate)
}
