"""The services, and their gRPC and HTTP adapters."""
