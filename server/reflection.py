"""gRPC reflection, under both of its names.

grpcio has only `v1alpha`. `v1` is the same schema in another package, so one servicer serves both.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import grpc
from google.protobuf import descriptor_pool, text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_reflection.v1alpha import reflection, reflection_pb2

_NAMES = (reflection.SERVICE_NAME, reflection.SERVICE_NAME.replace("v1alpha", "v1"))


def serve_reflection(server: grpc.aio.Server, services: Sequence[str]) -> None:
    _describe_v1()
    servicer: Any = reflection.aio.ReflectionServicer([*services, *_NAMES])
    handler = grpc.stream_stream_rpc_method_handler(
        servicer.ServerReflectionInfo,
        reflection_pb2.ServerReflectionRequest.FromString,
        reflection_pb2.ServerReflectionResponse.SerializeToString,
    )
    methods = {"ServerReflectionInfo": handler}
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(name, methods) for name in _NAMES]
    )


@cache
def _describe_v1() -> None:
    """A client may ask for the schema of every service that is listed."""
    pool = descriptor_pool.Default()
    try:
        pool.FindServiceByName(_NAMES[1])
    except KeyError:
        alpha = FileDescriptorProto.FromString(reflection_pb2.DESCRIPTOR.serialized_pb)
        renamed = text_format.MessageToString(alpha).replace("v1alpha", "v1")
        file = text_format.Parse(renamed, FileDescriptorProto())
        file.ClearField("options")
        pool.Add(file)
