package gateway

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/grpc-ecosystem/grpc-gateway/v2/utilities"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// strictQuery refuses unknown query parameters, so that a misspelt filter does not widen a list.
type strictQuery struct{}

func (strictQuery) Parse(message proto.Message, values url.Values, filter *utilities.DoubleArray) error {
	// The gateway has one parser for the whole process, which may serve other APIs.
	if descriptor := message.ProtoReflect().Descriptor(); descriptor.ParentFile().Package() == "carryover.v1" {
		for name, given := range values {
			if !hasField(descriptor, name) {
				return fmt.Errorf("%.200q: is an unknown parameter", name)
			}
			if slices.ContainsFunc(given, func(value string) bool { return !utf8.ValidString(value) }) {
				return fmt.Errorf("%s: is not valid UTF-8", name)
			}
		}
	}
	return (&runtime.DefaultQueryParser{}).Parse(message, values, filter)
}

func fieldNamed(message protoreflect.MessageDescriptor, name string) protoreflect.FieldDescriptor {
	return cmp.Or(message.Fields().ByJSONName(name), message.Fields().ByName(protoreflect.Name(name)))
}

// hasField follows a path such as range.afterSeq.
func hasField(message protoreflect.MessageDescriptor, path string) bool {
	name, rest, nested := strings.Cut(path, ".")
	field := fieldNamed(message, name)
	return field != nil && (!nested || (field.Message() != nil && hasField(field.Message(), rest)))
}
