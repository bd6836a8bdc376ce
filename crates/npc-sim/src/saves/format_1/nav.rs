//! Cells, grids and flow fields.

frozen! {
    pub(super) struct Cell { x: u16, y: u16 }
    pub(super) enum Direction { East, SouthEast, South, SouthWest, West, NorthWest, North, NorthEast }
    pub(super) struct Grid { width: u32, height: u32, cells: Vec<u8>, costs: Vec<u8> }

    pub(super) struct FlowField {
        width: u16,
        height: u16,
        goals: Goals,
        sweep: Sweep,
        local_repair: LocalRepair,
        tiles: Vec<Tile>,
    }
    struct Goals { cells: Vec<Cell>, seeded: u64, regions: Vec<u64>, fingerprint: u64 }
    struct Sweep {
        queue: Queue,
        horizon: u64,
        old_horizon: u64,
        credit: u32,
        have_regions_changed: bool,
        deferred: Vec<Cell>,
        intake: Vec<Cell>,
        awaited: Vec<Cell>,
        postponed: Vec<Cell>,
        stranded: Vec<Cell>,
        spared: Vec<Cell>,
    }
    struct Queue { cursor: u64, near: [Vec<Cell>; 32], far: Heap, unsifted: Heap, sifted_count: u64 }
    struct LocalRepair { edits: Vec<Cell>, queue: Heap, work: u32, had_odd_unit: bool }
    struct Tile { corner: Cell, nodes: Vec<u64>, steps: Vec<u8> }
}

type Heap = Vec<(u64, Cell)>;
