// Package checksum lets a stored line of JSON show that it was garbled, which may leave it valid JSON.
// It guards against damage, and not against somebody who can write the file.
package checksum

import (
	"bytes"
	"fmt"
	"hash/crc32"
)

const key = `,"crc32":`

// Add returns a JSON object, which must not be empty, with its checksum as a last member.
func Add(object []byte) []byte {
	members := bytes.TrimSuffix(object, []byte("}"))
	return fmt.Appendf(nil, "%s%s%d}", members, key, crc32.ChecksumIEEE(object))
}

// Fails reports whether an object differs from its checksum. It is false for one that has none.
func Fails(line []byte) bool {
	at := bytes.LastIndex(line, []byte(key))
	if at < 0 {
		return false
	}
	object := append(line[:at:at], '}')
	return !bytes.Equal(Add(object), line)
}
