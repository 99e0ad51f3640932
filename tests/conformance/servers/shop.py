"""The service of protos/shop/v1/shop.proto. `with-servers` starts it in a folder that holds `descriptors` and certificates.

usage: shop.py PORT OLD_PORT BARE_PORT TLS_PORT MTLS_PORT

The old server has only v1alpha reflection, and calls Note's field `label`. The bare one has no reflection.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format

CODES = {code.value[0]: code for code in grpc.StatusCode}
KINDS = {
    (False, False): grpc.unary_unary_rpc_method_handler,
    (False, True): grpc.unary_stream_rpc_method_handler,
    (True, False): grpc.stream_unary_rpc_method_handler,
    (True, True): grpc.stream_stream_rpc_method_handler,
}
POOL = descriptor_pool.DescriptorPool()
FACTORY = message_factory.MessageFactory(POOL)


def read_files() -> dict:
    return {
        file.name: file
        for file in descriptor_pb2.FileDescriptorSet.FromString(
            Path("descriptors").read_bytes()
        ).file
    }


def message_type(name: str):
    return FACTORY.GetPrototype(POOL.FindMessageTypeByName(name.lstrip(".")))


def note(text: str):
    return message_type("shop.v1.Note")(text=text)


def obey(plan, call) -> None:
    time.sleep(plan.delay_ms / 1000)
    if plan.status:
        call.abort(CODES[plan.status], plan.text)


class Shop:
    def Show(self, sample, call):
        return note(
            text_format.MessageToString(
                sample, as_one_line=True, as_utf8=True, descriptor_pool=POOL
            )
        )

    def Make(self, request, call):
        return text_format.Parse(
            request.text, message_type("shop.v1.Sample")(), descriptor_pool=POOL
        )

    def Ping(self, empty, call):
        return empty

    def Say(self, plan, call):
        obey(plan, call)
        return note(plan.text * (plan.repeat or 1))

    def Count(self, plan, call):
        yield from (note(f"{plan.text} {number + 1}") for number in range(plan.count))
        obey(plan, call)

    def Join(self, plans, call):
        return note("+".join(self.Say(plan, call).text for plan in plans))

    def Chat(self, plans, call):
        for plan in plans:
            yield from self.Count(plan, call)
            if plan.last:
                return


def handler(method, function):
    def with_metadata(request, call):
        call.send_initial_metadata(
            [(name, value) for name, value in call.invocation_metadata() if name.startswith("x-")]
        )
        call.set_trailing_metadata([("x-end", "done")])
        return function(request, call)

    kind = KINDS[method.client_streaming, method.server_streaming]
    return kind(
        with_metadata,
        message_type(method.input_type).FromString,
        message_type(method.output_type).SerializeToString,
    )


def reflection(version: str, files: dict):
    """v1 and v1alpha are the same on the wire. A reply holds one file, so clients must ask for its imports."""

    def answer(requests, call):
        for request in requests:
            reply = message_type("grpc.reflection.v1.ServerReflectionResponse")(
                original_request=request
            )
            try:
                if request.HasField("list_services"):
                    reply.list_services_response.service.add(name="shop.v1.Shop")
                else:
                    name = (
                        request.file_by_filename
                        or POOL.FindFileContainingSymbol(request.file_containing_symbol).name
                    )
                    reply.file_descriptor_response.file_descriptor_proto.append(
                        files[name].SerializeToString()
                    )
            except KeyError:
                reply.error_response.error_code = grpc.StatusCode.NOT_FOUND.value[0]
            yield reply.SerializeToString()

    method = grpc.stream_stream_rpc_method_handler(
        answer, message_type("grpc.reflection.v1.ServerReflectionRequest").FromString
    )
    return grpc.method_handlers_generic_handler(
        f"grpc.reflection.{version}.ServerReflection", {"ServerReflectionInfo": method}
    )


def serve(port: str, handlers: list, credentials=None):
    server = grpc.server(ThreadPoolExecutor(32), handlers)
    address = f"127.0.0.1:{port}"
    server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(
        address
    )
    server.start()
    return server


def main(port: str, old_port: str, bare_port: str, tls_port: str, mtls_port: str) -> None:
    files, old_files = read_files(), read_files()
    for file in files.values():
        POOL.Add(file)
    [old_field] = next(
        message
        for message in old_files["shop/v1/shop.proto"].message_type
        if message.name == "Note"
    ).field
    old_field.name = old_field.json_name = "label"
    methods = {
        method.name: handler(method, getattr(Shop(), method.name))
        for method in files["shop/v1/shop.proto"].service[0].method
    }
    shop = grpc.method_handlers_generic_handler("shop.v1.Shop", methods)
    usual = [shop, reflection("v1", files)]
    pair = [(Path("server.key").read_bytes(), Path("server.pem").read_bytes())]
    servers = [
        serve(port, usual),
        serve(old_port, [shop, reflection("v1alpha", old_files)]),
        serve(bare_port, [shop]),
        serve(tls_port, usual, grpc.ssl_server_credentials(pair)),
        serve(
            mtls_port,
            usual,
            grpc.ssl_server_credentials(
                pair, Path("ca.pem").read_bytes(), require_client_auth=True
            ),
        ),
    ]
    servers[0].wait_for_termination()


if __name__ == "__main__":
    main(*sys.argv[1:])
