package show

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// Enum names a value without its type's prefix: FACT_STATUS_HELD is "held". The zero value is empty.
func Enum(value protoreflect.Enum) string {
	if value.Number() == 0 {
		return ""
	}
	prefix := strings.TrimSuffix(string(value.Descriptor().Values().ByNumber(0).Name()), "UNSPECIFIED")
	name := strings.TrimPrefix(fmt.Sprint(value), prefix)
	return strings.ReplaceAll(strings.Map(unicode.ToLower, name), "_", "-")
}

// Time is RFC 3339 in the local zone, which the flags that take a time accept. Unset is empty.
func Time(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Local().Format(time.RFC3339)
}

// Duration is in the form that the flags that take a duration accept. Unset is empty.
func Duration(d *durationpb.Duration) string {
	if d == nil {
		return ""
	}
	return d.AsDuration().String()
}

// Age rounds a duration down to one unit.
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d < 730*day:
		return fmt.Sprintf("%dd", d/day)
	}
	return fmt.Sprintf("%dy", d/(365*day))
}

// Count is "1 event" or "2 events".
func Count[N int | int32 | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
