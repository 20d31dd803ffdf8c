// Package remote is the way to a broker over a network. The broker's user gives each client
// a [Key], [Listen] admits those who bring one, and a [Link] is the client's end.
//
// A connection is TLS to the broker's own public key, and then a proxy's CONNECT with the
// client's name and secret. What follows is the HTTP of the broker's socket: plain if
// the client asked for [InfoHost], and inside TLS again if it asked for one of GitHub's hosts.
package remote

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"regexp"
	"strings"
)

// InfoHost is the name under which a broker describes itself.
const InfoHost = "safegh.invalid"

const (
	keyPrefix   = "safegh1"
	namePattern = `[a-z0-9][a-z0-9._-]{0,63}`
)

// A Key is all that a client needs, but for the address.
type Key struct {
	Name   string `json:"name"`
	Secret string `json:"secret"`
	// Pin is the SHA-256 of the broker's public key, in base64.
	Pin string `json:"pin"`
}

// Text returns the key as one word.
func (k Key) Text() string { return strings.Join([]string{keyPrefix, k.Name, k.Secret, k.Pin}, ":") }

// ParseKey finds a key in text. Its error does not repeat the text, which may be a secret.
func ParseKey(text string) (Key, error) {
	pattern := regexp.MustCompile(
		keyPrefix + `:(?P<name>` + namePattern + `):(?P<secret>[A-Z2-7]{26,}):(?P<pin>[A-Za-z0-9+/]{43}=)`)
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return Key{}, errors.New("no whole key was given; it is one line of UTF-8 that starts with " + keyPrefix +
			", and the broker's user makes it with: safegh serve client add NAME")
	}
	part := func(name string) string { return match[pattern.SubexpIndex(name)] }
	return Key{Name: part("name"), Secret: part("secret"), Pin: part("pin")}, nil
}

func pinOf(certificate *x509.Certificate) string { return digest(certificate.RawSubjectPublicKeyInfo) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.StdEncoding.EncodeToString(sum[:])
}
