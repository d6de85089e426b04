//! A sort for the moves of one position. The standard one is compiled anew for each closure and
//! each board's word, which made it a tenth of the program.

/// Stable, and quadratic in the number of items.
pub(crate) fn sort_few<T, K: PartialOrd>(items: &mut [T], mut key: impl FnMut(&T) -> K) {
    for next in 1..items.len() {
        let (own, mut at) = (key(&items[next]), next);
        while at > 0 && own < key(&items[at - 1]) {
            items.swap(at - 1, at);
            at -= 1;
        }
    }
}
