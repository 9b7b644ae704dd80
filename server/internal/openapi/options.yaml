# What the OpenAPI file says beyond the proto files and http.yaml.
openapiOptions:
  file:
    - file: carryover/v1/access.proto # the files are merged, so any one stands for all
      option:
        info:
          title: Carryover
          version: v1
          description: >-
            Memory for AI agents. Bodies are proto JSON, so 64-bit integers are strings and bytes are base64.
            Unknown fields and parameters are refused. A stream is one JSON object a line.
            Which fields are required, and their limits, stand in the proto files.
          license:
            name: Apache-2.0
        securityDefinitions:
          security:
            bearer:
              type: TYPE_API_KEY
              in: IN_HEADER
              name: Authorization
              description: The word Bearer, a space, and an API key or an OpenID Connect token.
        security:
          - securityRequirement:
              bearer: {}
  message:
    - message: google.rpc.Status
      option:
        jsonSchema:
          description: >-
            Every error. The code is gRPC's. The details hold a google.rpc.ErrorInfo with a stable reason and,
            for bad input, the field. A google.rpc.RetryInfo there is repeated in the Retry-After header.
        example: >-
          {"code": 3, "message": "user: is required", "details": [{"@type": "type.googleapis.com/google.rpc.ErrorInfo",
          "reason": "INVALID_FIELD", "domain": "carryover", "metadata": {"field": "user"}}]}
