// Package textfile reads the text files that people edit.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most that Read accepts, in bytes.
const MaxSize = 4 << 20

// Read returns r's text. A byte order mark picks the encoding and is dropped;
// without one the bytes are returned as they are.
func Read(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	if err == nil && len(text) > MaxSize {
		return nil, fmt.Errorf("it is larger than %d MB", MaxSize>>20)
	}
	return text, err
}

// ReadFile is Read for the file at path.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(f)
}

// EncodeLike returns text in the encoding that [Read] found in original, with the same byte order mark.
func EncodeLike(original []byte, text string) ([]byte, error) {
	byMark := map[string]encoding.Encoding{
		"\xef\xbb\xbf": unicode.UTF8BOM,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for mark, marked := range byMark {
		if bytes.HasPrefix(original, []byte(mark)) {
			return marked.NewEncoder().Bytes([]byte(text))
		}
	}
	return []byte(text), nil
}
