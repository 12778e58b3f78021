/// How much less likely the samples are at best, as a logarithm, if their true mean is `score`.
/// Each kind of sample is its count, its score from 0 to 1, and its weight, which is at most 1.
///
/// By Lagrange's method the likeliest distribution with that mean is the observed one with each
/// kind's share divided by `1 + tilt * gap`, for the one tilt that gives the right mean. What the
/// shares then lack goes to a score of 0 or 1, though none was seen.
pub(super) fn log_likelihood_drop(samples: &[(f64, f64, f64)], score: f64) -> f64 {
    let seen = samples.iter().filter(|&&(count, ..)| count > 0.0);
    let terms =
        || seen.clone().map(|&(count, outcome, weight)| (count, weight * (outcome - score)));
    // Between these no share is negative, and the mean falls as the tilt rises.
    let tilt = bisect(-1.0 / (1.0 - score), 1.0 / score, |tilt| {
        terms().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum::<f64>() > 0.0
    });
    terms().map(|(count, gap)| count * (tilt * gap).ln_1p()).sum()
}

/// The point at which `holds` stops holding on the way from `inside` to `outside`.
pub(super) fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = f64::midpoint(inside, outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    f64::midpoint(inside, outside)
}
