package safetensors_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/safetensors"
)

func build(header string, data []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func single(dtype, shape string, data []byte) []byte {
	return build(fmt.Sprintf(`{"__metadata__": {"format": "pt"}, "w": {"dtype": %q, "shape": %s, "data_offsets": [0, %d]}}`,
		dtype, shape, len(data)), data)
}

func find(file []byte, shape ...int) (safetensors.Tensor, error) {
	f, err := safetensors.Parse(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return safetensors.Tensor{}, err
	}
	return f.Tensor("w", shape...)
}

func TestReadsAnyRun(t *testing.T) {
	want := make([]float32, 30_000)
	for i := range want {
		want[i] = float32(i) / 7
	}
	data, err := binary.Append(nil, binary.LittleEndian, want)
	require.NoError(t, err)
	tensor, err := find(single("F32", "[300, 100]", data), 300, 100)
	require.NoError(t, err)

	got := make([]float32, 20_000)
	require.NoError(t, tensor.Read(got, 10_000))
	assert.Equal(t, want[10_000:], got)
	require.ErrorContains(t, tensor.Read(got, 10_001), "cut short")
}

func TestHalfPrecision(t *testing.T) {
	inf := float32(math.Inf(-1))
	for dtype, cases := range map[string]map[uint16]float32{
		"F16":  {0: 0, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 0x0001: 0x1p-24, 0xfc00: inf},
		"BF16": {0: 0, 0x3f80: 1, 0xc020: -2.5, 0xff80: inf},
	} {
		for bits, want := range cases {
			tensor, err := find(single(dtype, "[2]", binary.LittleEndian.AppendUint16([]byte{9, 9}, bits)), 2)
			require.NoError(t, err)
			got := make([]float32, 1)
			require.NoError(t, tensor.Read(got, 1))
			assert.Equal(t, []float32{want}, got, "%s %#x", dtype, bits)
		}
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	file := single("F32", "[2]", make([]byte, 8))
	for size := range file {
		_, err := find(file[:size], 2)
		require.ErrorContains(t, err, "cut short", "at %d bytes", size)
	}
}

func TestForeignFiles(t *testing.T) {
	eight := make([]byte, 8)
	for want, file := range map[string][]byte{
		"not a safetensors file":     []byte("<!doctype html><title>Sign in</title>"),
		"git lfs pull":               []byte("version https://git-lfs.github.com/spec/v1\n"),
		"file: invalid character":    build("nonsense", nil),
		`entry for "w" is malformed`: build(`{"w": {"dtype": "F32", "shape": [2], "data_offsets": [-8, 0]}}`, eight),
		`tensor "w" is missing`:      build(`{}`, nil),
		"the shape [1 2], not [2]":   single("F32", "[1, 2]", eight),
		`holds "I64"`:                single("I64", "[2]", eight),
		"do not match its shape":     single("F16", "[2]", eight),
	} {
		_, err := find(file, 2)
		assert.ErrorContains(t, err, want)
	}
}
