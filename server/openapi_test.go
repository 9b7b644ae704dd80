package server_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/server/internal/openapi"
)

type openAPIDocument struct {
	Paths map[string]map[string]struct {
		OperationID string
		Responses   map[string]struct{ Schema jsonschema.Schema }
	}
	Definitions map[string]*jsonschema.Schema
}

func readOpenAPI(t *testing.T) (document openAPIDocument) {
	t.Helper()
	served := httptest.NewRecorder()
	openapi.Serve(served, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
	require.NoError(t, json.Unmarshal(served.Body.Bytes(), &document))
	return document
}

// responses is a schema with a property for each response, named as "Recall 200" is.
// It is stricter than the document, in that it allows no field that a definition leaves out.
func (d openAPIDocument) responses() *jsonschema.Resolved {
	all := jsonschema.Schema{Definitions: d.Definitions, Properties: map[string]*jsonschema.Schema{}}
	for _, methods := range d.Paths {
		for _, operation := range methods {
			for name, response := range operation.Responses {
				all.Properties[operation.OperationID+" "+name] = &response.Schema
			}
		}
	}
	for _, object := range append(slices.Collect(maps.Values(d.Definitions)), &all) {
		if len(object.Properties) > 0 && object.AdditionalProperties == nil {
			object.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		}
	}
	return must(all.Resolve(nil))
}

func TestOpenAPIListsEveryRPCButTheArchives(t *testing.T) {
	t.Parallel()
	var rpcs, operations []string
	protoregistry.GlobalFiles.RangeFilesByPackage("carryover.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			if service := file.Services().Get(i); service.Name() != "ArchiveService" {
				for j := range service.Methods().Len() {
					rpcs = append(rpcs, string(service.Methods().Get(j).Name()))
				}
			}
		}
		return true
	})
	for _, methods := range readOpenAPI(t).Paths {
		for _, operation := range methods {
			operations = append(operations, operation.OperationID)
		}
	}
	require.NotEmpty(t, rpcs)
	assert.ElementsMatch(t, rpcs, operations)
}

func TestRoutesAnswerAsOpenAPISays(t *testing.T) {
	t.Parallel()
	s, document := servertest.Start(t, servertest.SQLite(t)), readOpenAPI(t)
	responses := document.responses()
	try := func(method, target, body string) int {
		path, _, _ := strings.Cut(target, "?")
		code, answer := call(t, s, strings.ToUpper(method), target, body)
		operation, response := document.Paths[path][method], "default"
		if stream := operation.Responses["200"].Schema.Ref == ""; stream || code == http.StatusOK {
			response = "200" // a stream's errors are lines of it
		}
		require.NoError(t, responses.Validate(map[string]any{operation.OperationID + " " + response: answer}), "%s %s", method, target)
		assert.NotContains(t, string(must(json.Marshal(answer))), "NO_SUCH_ROUTE", "%s %s", method, target)
		return code
	}

	assert.Equal(t, http.StatusOK, try("post", "/v1/events:append",
		`{"user": "ada", "conversation": "monday", "wait": true, "events": [{"role": "user", "text": "I live in Lima."}]}`))
	assert.Equal(t, http.StatusOK, try("get", "/v1/events?user=ada&conversation=monday", ""))
	assert.Equal(t, http.StatusOK, try("post", "/v1/conversations:open", `{"user": "ada", "conversation": "tuesday", "query": "Lima"}`))
	for path, methods := range document.Paths {
		for method := range methods {
			try(method, path, "")
		}
	}
}
