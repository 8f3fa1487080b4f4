"""Tables: matches that the server deals, checks and stores."""
