//! Recording: the agent, the collector, and the commands that read a profile.
