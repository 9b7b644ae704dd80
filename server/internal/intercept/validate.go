package intercept

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// checkRequest holds a request to the FieldRules in its proto. No message quotes a value, which may be content.
func checkRequest(req any) error {
	return checkMessage("", req.(proto.Message).ProtoReflect())
}

func checkMessage(prefix string, message protoreflect.Message) error {
	if unknown := message.GetUnknown(); len(unknown) > 0 {
		number, _, _ := protowire.ConsumeTag(unknown)
		return memory.Invalidf(fmt.Sprintf("%s#%d", prefix, number), "is an unknown field; the client may be newer than the server")
	}
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if err := checkField(prefix+string(field.Name()), field, message); err != nil {
			return err
		}
	}
	return nil
}

func checkField(path string, field protoreflect.FieldDescriptor, message protoreflect.Message) error {
	rules := rulesOf(field)
	if !message.Has(field) {
		if rules.GetRequired() {
			return memory.Invalidf(path, "is required")
		}
		return nil
	}
	if !field.IsList() {
		return checkValue(path, field, message.Get(field), rules)
	}
	list := message.Get(field).List()
	if err := checkLength(path, list.Len(), rules); err != nil {
		return err
	}
	for i := range list.Len() {
		if err := checkValue(fmt.Sprintf("%s[%d]", path, i), field, list.Get(i), rules); err != nil {
			return err
		}
	}
	return nil
}

func rulesOf(field protoreflect.FieldDescriptor) *pb.FieldRules {
	rules, _ := proto.GetExtension(field.Options(), pb.E_Rules).(*pb.FieldRules)
	return rules
}

func checkLength(path string, length int, rules *pb.FieldRules) error {
	if limit := int(rules.GetMaxItems()); limit > 0 && length > limit {
		return memory.Invalidf(path, "has %d items, over the limit of %d", length, limit)
	}
	return nil
}

func checkValue(path string, field protoreflect.FieldDescriptor, value protoreflect.Value, rules *pb.FieldRules) error {
	var problem string
	switch v := value.Interface().(type) {
	case string:
		problem = checkString(v, rules)
	case []byte:
		problem = checkSize(len(v), int(rules.GetMaxBytes()))
	case int32, int64:
		if field.Kind() != protoreflect.Sint32Kind { // the one type that is meant to go below zero
			problem = checkNumber(float64(value.Int()), rules)
		}
	case float64:
		problem = checkNumber(v, rules)
	case protoreflect.EnumNumber:
		if v == 0 || field.Enum().Values().ByNumber(v) == nil { // only a list can hold a 0
			problem = fmt.Sprintf("is not a known %s", field.Enum().Name())
		}
	case protoreflect.Message:
		if problem = checkTime(v.Interface(), rules); problem == "" && v.Descriptor().ParentFile().Package() == field.ParentFile().Package() {
			return checkMessage(path+".", v)
		}
	}
	if problem != "" {
		return memory.Invalidf(path, "%s", problem)
	}
	return nil
}

func checkString(text string, rules *pb.FieldRules) string {
	switch {
	case rules.GetId() && text == "":
		return "is empty"
	case rules.GetId() && strings.Contains(text, "\x00"):
		return "contains NUL, which an id cannot"
	case rules.GetId():
		return checkSize(len(text), memory.MaxIDBytes)
	case rules.GetRequired() && strings.TrimSpace(text) == "":
		return "is blank"
	case len(rules.GetIn()) > 0 && !slices.Contains(rules.GetIn(), text):
		return "must be one of " + strings.Join(rules.GetIn(), ", ")
	case rules.GetJson():
		return cmp.Or(checkSize(len(text), int(rules.GetMaxBytes())), checkJSON(text))
	}
	return checkSize(len(text), int(rules.GetMaxBytes()))
}

func checkSize(size, limit int) string {
	if limit == 0 || size <= limit {
		return ""
	}
	problem := fmt.Sprintf("is %d bytes, over the limit of %d", size, limit)
	switch {
	case limit%(1<<20) == 0:
		problem += fmt.Sprintf(" (%d MiB)", limit>>20)
	case limit%(1<<10) == 0:
		problem += fmt.Sprintf(" (%d KiB)", limit>>10)
	}
	return problem
}

func checkNumber(number float64, rules *pb.FieldRules) string {
	switch limit := rules.GetMax(); {
	case limit > 0 && !(number >= 0 && number <= limit): // written so as to catch NaN
		return fmt.Sprintf("must be from 0 to %.0f", limit)
	case number < 0:
		return "cannot be negative"
	}
	return ""
}

func checkTime(message proto.Message, rules *pb.FieldRules) string {
	switch t := message.(type) {
	case *timestamppb.Timestamp:
		if !t.IsValid() || t.AsTime().IsZero() {
			return "is not a valid time"
		}
	case *durationpb.Duration:
		if !t.IsValid() || t.AsDuration() <= 0 || t.AsDuration().Seconds() > rules.GetMax() {
			return fmt.Sprintf("must be longer than 0 and at most %.0f seconds", rules.GetMax())
		}
	}
	return ""
}
