//! Joint actions, sequences of orders, and sight.

mod clinic;
mod damage;
mod joint;
mod joint_tasks;
mod random_play;
mod sequences;
mod sight;
mod travel;
