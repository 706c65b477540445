//! What the agent is told, and what it writes.
