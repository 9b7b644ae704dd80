version: v2
plugins:
  - local: bin/tools/protoc-gen-go
    out: proto
    opt: paths=source_relative
  - local: bin/tools/protoc-gen-go-grpc
    out: proto
    opt: paths=source_relative
  # The gateway is generated apart, so that importing the client does not compile it.
  - local: bin/tools/protoc-gen-grpc-gateway
    out: server/internal/gateway
    opt:
      - paths=source_relative
      - standalone=true
      - grpc_api_configuration=proto/http.yaml
  - local: bin/tools/protoc-gen-openapiv2
    out: server/internal/openapi
    strategy: all
    opt:
      - grpc_api_configuration=proto/http.yaml
      - openapi_configuration=server/internal/openapi/options.yaml
      - allow_merge=true
      - merge_file_name=openapi
      - openapi_naming_strategy=simple
      - simple_operation_ids=true
