//! Finds source statements in bytecode: a statement starts where the stack is empty and no jump crosses in.

use crate::{Code, Pool, Result, op};

impl Code<'_> {
    /// How many stack slots are in use before each instruction; 0 for one that cannot be reached.
    pub fn stack_depths(&self, pool: &Pool) -> Result<Vec<u32>> {
        let mut depths = vec![None; self.instructions.len()];
        // Each is an instruction, and the depth before it. A handler starts with its exception.
        let mut pending: Vec<(u32, u32)> = self.handlers.iter().map(|handler| (handler.target, 1)).collect();
        pending.push((0, 0));
        while let Some((mut index, mut depth)) = pending.pop() {
            while let Some(slot @ None) = depths.get_mut(index as usize) {
                *slot = Some(depth);
                let instruction = &self.instructions[index as usize];
                let (pops, pushes) = instruction.stack_effect(pool)?;
                let after = depth.saturating_sub(pops) + pushes;
                pending.extend(instruction.targets().into_iter().map(|target| (target, after)));
                if !instruction.falls_through() {
                    break;
                }
                // A subroutine takes its return address with it.
                (index, depth) = (index + 1, if instruction.op == op::JSR { depth } else { after });
            }
        }
        Ok(depths.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// The first instruction of the innermost statement around each of these; ascending and distinct.
    pub fn statement_starts(&self, pool: &Pool, inside: &[u32]) -> Result<Vec<u32>> {
        let depths = self.stack_depths(pool)?;
        let mut first_jump_to = vec![u32::MAX; self.instructions.len()];
        for (source, instruction) in (0..).zip(&self.instructions) {
            for target in instruction.targets() {
                first_jump_to[target as usize] = first_jump_to[target as usize].min(source);
            }
        }
        // The stack is also empty midway through `a ? b : c`, but a jump then lands between there and the call.
        let start_of = |&instruction: &u32| {
            let (mut start, mut crossing) = (instruction, instruction);
            while start > 0 && (depths[start as usize] > 0 || crossing < start) {
                crossing = crossing.min(first_jump_to[start as usize]);
                start -= 1;
            }
            start
        };
        let mut starts: Vec<u32> = inside.iter().map(start_of).collect();
        starts.sort_unstable();
        starts.dedup();
        Ok(starts)
    }
}
