//! Listing the steps of a set of directions without a branch.

/// Writes `number << 3 | direction` for each direction of `set` to the start of `list`, and returns
/// how many those are. It overwrites eight places in any case.
#[inline(always)]
pub(crate) fn list_steps(list: &mut [u16], number: u16, set: u8) -> usize {
    list[..8].copy_from_slice(&LISTS[usize::from(set)].map(|direction| number << 3 | direction));
    COUNTS[usize::from(set)].into()
}

static LISTS: [[u16; 8]; 256] = {
    let mut lists = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (set, direction) = (entry / 8, entry % 8);
        if set >> direction & 1 == 1 {
            lists[set][(set % (1 << direction)).count_ones() as usize] = direction as u16;
        }
        entry += 1;
    }
    lists
};

/// Not every processor has an instruction for it.
static COUNTS: [u8; 256] = {
    let mut counts = [0; 256];
    let mut set = 0;
    while set < 256 {
        counts[set] = set.count_ones() as u8;
        set += 1;
    }
    counts
};
