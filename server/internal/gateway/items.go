package gateway

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/server/internal/intercept"
)

// fewItems are too few to be worth counting before they are decoded.
const fewItems = 1000

// checkItems refuses lists that are too long before they are decoded. It leaves the faults of fields to the decoder.
func checkItems(body []byte, message protoreflect.MessageDescriptor) error {
	if bytes.Count(body, []byte(",")) <= fewItems {
		return nil
	}
	counter := itemCounter{json: jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))}
	switch err := counter.value("", message); {
	case err == nil || errors.Is(err, errUnknownField):
		return nil
	case errors.Is(err, memory.ErrInvalid):
		return err
	default:
		return fmt.Errorf("request: is not valid JSON: %.200s", err.Error())
	}
}

var errUnknownField = errors.New("the decoder will stop here")

type itemCounter struct {
	json  *jsontext.Decoder
	items intercept.Items
}

// value reads a value, which is a message of the given type unless that is nil.
func (c *itemCounter) value(prefix string, message protoreflect.MessageDescriptor) error {
	if message == nil || c.json.PeekKind() != '{' {
		return c.json.SkipValue()
	}
	return c.each('}', func() error {
		name, err := c.json.ReadToken()
		if err != nil {
			return err
		}
		switch field := fieldNamed(message, name.String()); {
		case field == nil:
			return errUnknownField
		case field.IsList() && c.json.PeekKind() == '[':
			return c.list(prefix+string(field.Name()), field)
		default:
			return c.value(prefix+string(field.Name())+".", field.Message())
		}
	})
}

func (c *itemCounter) list(path string, field protoreflect.FieldDescriptor) error {
	length := 0
	err := c.each(']', func() error {
		if length++; length > intercept.MaxRequestItems || field.Message() == nil {
			return c.json.SkipValue()
		}
		return c.value(fmt.Sprintf("%s[%d].", path, length-1), field.Message())
	})
	return cmp.Or(c.items.Add(path, field, length), err) // the decoder would build all that precedes an unknown field
}

// each reads the members of an object or the items of an array.
func (c *itemCounter) each(end jsontext.Kind, read func() error) error {
	_, err := c.json.ReadToken()
	for err == nil && c.json.PeekKind() != end {
		err = read()
	}
	if err == nil {
		_, err = c.json.ReadToken()
	}
	return err
}
