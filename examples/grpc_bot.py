"""A complete third-party bot. Start it with `python examples/grpc_bot.py [PORT]`."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc

import facedown
from facedown.v1 import bot_service_pb2_grpc as service
from facedown.v1.bot_service_pb2 import GetMoveRequest, GetMoveResponse


class Bot(service.BotServiceServicer):
    def GetMove(self, request: GetMoveRequest, context: grpc.ServicerContext) -> GetMoveResponse:
        try:
            moves = facedown.legal_moves(request.observation)
        except facedown.FacedownError as error:
            context.abort(grpc.StatusCode[error.code], str(error))
        # Your ideas go here. This bot never makes a prediction, and otherwise plays at random.
        luck = random.Random(request.bot.seed)
        move = "predict:pass" if "predict:pass" in moves else luck.choice(moves)
        return GetMoveResponse(move=move)


if __name__ == "__main__":
    server = grpc.server(ThreadPoolExecutor(8), options=[("grpc.so_reuseport", 0)])
    service.add_BotServiceServicer_to_server(Bot(), server)  # type: ignore[no-untyped-call]
    port = server.add_insecure_port(f"127.0.0.1:{sys.argv[1] if sys.argv[1:] else 50060}")
    server.start()
    print(f"grpc://127.0.0.1:{port}", flush=True)
    server.wait_for_termination()
