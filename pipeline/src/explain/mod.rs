//! What `why` needs beyond the profile.
