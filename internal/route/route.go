// Package route reads the paths of GitHub's APIs, for the gate and the hook alike.
package route

import (
	"strings"
)

const readingPosts = "{markdown,markdown/raw,{repos/*/*,repositories/*}/releases/generate-notes," +
	"{orgs,users}/*/attestations/bulk-list,applications/*/token}"

// Split returns the segments of a decoded path below the API's root, and
// whether it had one of an Enterprise Server's prefixes.
func Split(path string) (segments []string, prefixed bool) {
	segments = strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	switch {
	case len(segments) < 2 || segments[0] != "api":
		return segments, false
	case segments[1] == "v3" || segments[1] == "uploads":
		return segments[2:], true
	}
	return segments[1:], true
}

// IsGraphQL reports whether segments name the GraphQL API.
func IsGraphQL(segments []string) bool {
	return len(segments) == 1 && strings.EqualFold(segments[0], "graphql")
}

// Reads reports whether a REST request changes nothing: a GET, a HEAD, or one of the few POSTs that only read.
func Reads(method string, segments []string) bool {
	if method == "POST" {
		return Match(readingPosts, strings.ToLower(strings.Join(segments, "/")))
	}
	return method == "GET" || method == "HEAD"
}
