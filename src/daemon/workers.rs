//! The threads that carry tasks out.
//!
//! There is one more of them than may run long tasks, so a new file is always tried soon, however many
//! slow ones there are. The smallest and the newest take turns, so that no flood of either keeps the other waiting.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use puzzledrop_core::budget::Budget;

use super::task::Task;

type Queued = (Box<Task>, Budget);

#[derive(Default)]
struct Queue {
    /// By arrival.
    brief: BTreeMap<u64, Queued>,
    /// The size and the arrival of each of those.
    by_size: BTreeSet<(u64, u64)>,
    is_newests_turn: bool,
    is_closed: bool,
    long: VecDeque<Queued>,
    arrivals: u64,
    /// The sizes of the long tasks that are running.
    running: Vec<u64>,
    most_long: usize,
    /// Long tasks run side by side only while their sizes add up to no more, which bounds memory.
    most_bytes: u64,
}

impl Queue {
    fn push(&mut self, task: Box<Task>, budget: Budget) {
        self.arrivals += 1;
        if task.is_long {
            self.long.push_back((task, budget));
        } else {
            self.by_size.insert((task.size, self.arrivals));
            self.brief.insert(self.arrivals, (task, budget));
        }
    }

    fn weight(&self, task: &Task) -> u64 {
        task.size.min(self.most_bytes)
    }

    fn pop(&mut self) -> Option<Queued> {
        let room = self.most_bytes - self.running.iter().sum::<u64>();
        let fits =
            self.running.len() < self.most_long && self.long.front().is_some_and(|(task, _)| self.weight(task) <= room);
        let Some(long) = self.long.pop_front_if(|_| fits) else {
            return self.pop_brief();
        };
        self.running.push(self.weight(&long.0));
        Some(long)
    }

    fn pop_brief(&mut self) -> Option<Queued> {
        let arrival = if self.is_newests_turn { *self.brief.last_key_value()?.0 } else { self.by_size.first()?.1 };
        self.is_newests_turn = !self.is_newests_turn;
        self.brief.remove(&arrival).inspect(|(task, _)| _ = self.by_size.remove(&(task.size, arrival)))
    }

    fn release(&mut self, task: &Task) {
        if let Some(at) = self.running.iter().position(|&size| task.is_long && size == self.weight(task)) {
            self.running.swap_remove(at);
        }
    }
}

pub struct Workers(Arc<(Mutex<Queue>, Condvar)>);

impl Workers {
    /// The threads end after this is dropped, or with the process, which is safe at any moment.
    pub fn spawn(
        most_long: usize,
        most_bytes: u64,
        perform: impl Fn(&Task, &Budget) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let shared = Arc::new((Mutex::new(Queue { most_long, most_bytes, ..Queue::default() }), Condvar::new()));
        let perform = Arc::new(perform);
        for _ in 0..=most_long {
            let (shared, perform) = (Arc::clone(&shared), Arc::clone(&perform));
            std::thread::Builder::new().name("worker".to_owned()).spawn(move || {
                let (queue, changed) = &*shared;
                let mut held = queue.lock();
                while !held.is_closed {
                    let Some((task, budget)) = held.pop() else {
                        changed.wait(&mut held);
                        continue;
                    };
                    drop(held);
                    perform(&task, &budget);
                    held = queue.lock();
                    held.release(&task);
                    if task.is_long {
                        changed.notify_all();
                    }
                }
            })?;
        }
        Ok(Self(shared))
    }

    pub fn submit(&self, tasks: Vec<Queued>) {
        let (queue, changed) = &*self.0;
        if !tasks.is_empty() {
            let mut queue = queue.lock();
            tasks.into_iter().for_each(|(task, budget)| queue.push(task, budget));
            changed.notify_all();
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        let (queue, changed) = &*self.0;
        queue.lock().is_closed = true;
        changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use puzzledrop_files::Node;

    use super::*;
    use crate::daemon::task::Work;

    #[test]
    fn long_tasks_keep_to_their_number_and_size_and_small_ones_pass() {
        let task = |name: &str, size, is_long| Task {
            path: name.into(),
            work: Work::Archive(Node::Folder),
            size,
            is_long,
            left_open: vec![],
        };
        let mut queue = Queue { most_long: 2, most_bytes: 100, ..Queue::default() };
        for (name, size, is_long) in [
            ("huge", 900, true),
            ("a", 30, true),
            ("b", 30, true),
            ("c", 1, true),
            ("small", 9, false),
            ("tiny", 1, false),
            ("also tiny", 1, false),
            ("newest", 50, false),
        ] {
            queue.push(Box::new(task(name, size, is_long)), puzzledrop_files::clock::budget());
        }
        let drain =
            |queue: &mut Queue| std::iter::from_fn(|| Some(queue.pop()?.0.path.to_string())).collect::<Vec<_>>();
        assert_eq!(drain(&mut queue), ["huge", "tiny", "newest", "also tiny", "small"]);
        queue.release(&task("huge", 900, true));
        assert_eq!(drain(&mut queue), ["a", "b"]);
    }
}
