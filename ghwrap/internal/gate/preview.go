package gate

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/secrets"
)

const maxPreview = 4000 // characters of a body

// preview shows a write's request in a dry run, without the credentials in it.
func preview(w *write.Write, known []secrets.Known) string {
	request := w.Method + " " + mask(w.URL, known)
	switch {
	case json.Valid(w.Body) && publishesSecret(w, known): // it could be escaped or encoded in any way
		return request + fmt.Sprintf("\n(%d bytes, which hold a credential)", w.Size)
	case json.Valid(w.Body):
		return request + "\n" + printable.Excerpt(mask(string(w.Body), known), maxPreview)
	case w.Size > 0:
		return request + fmt.Sprintf("\n(%d bytes)", w.Size)
	}
	return request
}

func publishesSecret(w *write.Write, known []secrets.Known) bool {
	for _, text := range w.Texts {
		if secrets.FindKnown(text.Value, known) != "" {
			return true
		}
	}
	return false
}

func mask(text string, known []secrets.Known) string {
	for _, secret := range known {
		text = strings.ReplaceAll(text, secret.Value, "[masked]")
	}
	return secrets.Mask(text)
}
