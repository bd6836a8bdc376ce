//! The vocabulary of every layer above the base.

pub(crate) use std::sync::Arc;
pub(crate) use std::time::Duration;

pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use throng::prelude::*;
pub(crate) use throng_nav::{Cell, Direction, Grid, Keys, NavMap};
pub(crate) use uuid::Uuid;

// These two are named so that they win over those of `throng`.
pub(crate) use crate::base::{Changes, Plugin, *};
