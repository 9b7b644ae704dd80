// Package openapi serves the description of the JSON routes, which buf generates.
package openapi

import (
	"bytes"
	_ "embed"
	"net/http"
	"time"
)

//go:embed openapi.swagger.json
var document []byte

// Serve answers with the document. It is the same on every server, so it needs no key.
func Serve(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "openapi.json", time.Time{}, bytes.NewReader(document))
}
