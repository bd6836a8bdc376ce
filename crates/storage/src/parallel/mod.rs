//! Parallel work whose outcome does not depend on threads.
//!
//! A pass is cut into at most 64 *lanes* of neighbouring work. The cut depends only on the amount
//! of work, each lane writes to a buffer of its own, and the buffers are read in lane order. Threads
//! and timing decide only where and when a lane runs.

pub(crate) mod jobs;
pub(crate) mod lane_list;
pub(crate) mod pace;
pub(crate) mod reduction;
pub(crate) mod scratch;
pub(crate) mod sink;
