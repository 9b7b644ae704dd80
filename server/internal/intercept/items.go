package intercept

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/carryover-memory/carryover/memory"
)

// MaxRequestItems bounds the items of all the lists in a request.
const MaxRequestItems = 500_000

// Items counts the items of a request's lists before it is decoded, when two bytes can still become hundreds.
type Items struct{ total int }

// Add counts one list.
func (items *Items) Add(path string, field protoreflect.FieldDescriptor, length int) error {
	if err := checkLength(path, length, rulesOf(field)); err != nil {
		return err
	}
	if items.total += length; items.total > MaxRequestItems {
		return memory.Invalidf(path, "takes the request over the limit of %d list items in all", MaxRequestItems)
	}
	return nil
}

// countEncoded counts a message's own lists before those within them, so that it never goes far into one that is too long.
func (items *Items) countEncoded(prefix string, message protoreflect.MessageDescriptor, encoded []byte) error {
	lengths := make([]int, message.Fields().Len())
	for field, value := range encodedFields(message, encoded) {
		lengths[field.Index()] += countValues(field, value)
	}
	for i, length := range lengths {
		if field := message.Fields().Get(i); length > 0 && field.Cardinality() == protoreflect.Repeated {
			if err := items.Add(prefix+string(field.Name()), field, length); err != nil {
				return err
			}
		} else if length > 1 && field.Message() != nil { // they would be merged, lists and all
			return memory.Invalidf(prefix+string(field.Name()), "is given more than once")
		}
	}
	clear(lengths)
	for field, value := range encodedFields(message, encoded) {
		if field.Message() == nil {
			continue
		}
		path := prefix + string(field.Name())
		if field.IsList() {
			path = fmt.Sprintf("%s[%d]", path, lengths[field.Index()])
			lengths[field.Index()]++
		}
		if err := items.countEncoded(path+".", field.Message(), value); err != nil {
			return err
		}
	}
	return nil
}

// encodedFields yields each known field, with its content if that has a length. It leaves what is malformed to the decoder.
func encodedFields(message protoreflect.MessageDescriptor, encoded []byte) func(func(protoreflect.FieldDescriptor, []byte) bool) {
	return func(yield func(protoreflect.FieldDescriptor, []byte) bool) {
		for len(encoded) > 0 {
			number, kind, size := protowire.ConsumeField(encoded)
			if size < 0 {
				return
			}
			var value []byte
			if kind == protowire.BytesType {
				_, _, tag := protowire.ConsumeTag(encoded)
				value, _ = protowire.ConsumeBytes(encoded[tag:])
			}
			if field := message.Fields().ByNumber(number); field != nil && !yield(field, value) {
				return
			}
			encoded = encoded[size:]
		}
	}
}

// countValues is one, except for packed numbers, each of which ends with a byte that has no high bit.
func countValues(field protoreflect.FieldDescriptor, value []byte) (count int) {
	if field.IsPacked() {
		for _, b := range value {
			count += int(^b >> 7)
		}
	}
	return max(count, 1)
}
