"""The gRPC options that the server and the clients share."""

LEAN_OPTIONS = (
    ("grpc.enable_channelz", 0),
    # gRPC would size its window by pings that follow the data, and each wakes both ends.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 4 << 20),
)
