package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// strictJSON is proto JSON that refuses unknown fields and trailing text, and names the field at fault.
type strictJSON struct{ runtime.JSONPb }

func newStrictJSON() *strictJSON {
	return &strictJSON{runtime.JSONPb{MarshalOptions: protojson.MarshalOptions{EmitDefaultValues: true}}}
}

func (*strictJSON) NewDecoder(r io.Reader) runtime.Decoder {
	return runtime.DecoderFunc(func(into any) error {
		body, err := io.ReadAll(r)
		if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return fmt.Errorf("request: is over the limit of %d bytes (%d MiB)", tooLarge.Limit, tooLarge.Limit>>20)
		}
		body = bytes.TrimPrefix(body, []byte("\uFEFF"))
		if err != nil || len(bytes.TrimSpace(body)) == 0 {
			return err
		}
		message := into.(proto.Message)
		if err := checkItems(body, message.ProtoReflect().Descriptor()); err != nil {
			return err
		}
		if err := protojson.Unmarshal(body, message); err != nil {
			return explain(body, err)
		}
		return nil
	})
}

// protojson gives a position, and not always a field.
var protojsonError = regexp.MustCompile(`(?s)\(line (\d+):(\d+)\): (.*)`)

func explain(body []byte, err error) error {
	parts := protojsonError.FindStringSubmatch(err.Error())
	if parts == nil {
		return fmt.Errorf("request: is not valid JSON: %.200s", err.Error())
	}
	line, _ := strconv.Atoi(parts[1])
	column, _ := strconv.Atoi(parts[2])
	return fmt.Errorf("%.200s: %.200s (line %d:%d)", cmp.Or(pathAt(body, offsetOf(body, line, column)), "request"), parts[3], line, column)
}

// offsetOf converts a line and a column in characters, both from 1, to bytes.
func offsetOf(body []byte, line, column int) (offset int) {
	for range line - 1 {
		offset += bytes.IndexByte(body[offset:], '\n') + 1
	}
	for range column - 1 {
		_, size := utf8.DecodeRune(body[offset:])
		offset += size
	}
	return offset
}

// step is one level of a path into a JSON document.
type step struct {
	array    bool
	index    int
	key      string
	keyAhead bool
}

// pathAt names the member or element whose key or value is at an offset, as in events[2].role.
func pathAt(body []byte, offset int) string {
	var steps []step
	for decoder := json.NewDecoder(bytes.NewReader(body)); ; {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		closes := token == json.Delim('}') || token == json.Delim(']')
		if closes {
			steps = steps[:len(steps)-1]
		} else if len(steps) > 0 {
			steps[len(steps)-1].advance(token)
		}
		if decoder.InputOffset() > int64(offset) {
			break
		}
		if delim, ok := token.(json.Delim); ok && !closes {
			steps = append(steps, step{array: delim == '[', index: -1, keyAhead: true})
		}
	}
	var path strings.Builder
	for _, s := range steps {
		if s.array {
			fmt.Fprintf(&path, "[%d]", max(s.index, 0))
		} else if s.key != "" {
			path.WriteString("." + s.key)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

func (s *step) advance(token json.Token) {
	if s.index++; s.keyAhead {
		s.key, _ = token.(string)
	}
	s.keyAhead = !s.keyAhead
}
