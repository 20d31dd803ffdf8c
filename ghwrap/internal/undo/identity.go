package undo

import (
	"encoding/base64"
	"math/big"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
)

// The types that a record may name by a legacy ID, by the prefix of their present IDs.
var postTypes = map[string]string{
	"IC": "IssueComment", "PRRC": "PullRequestReviewComment", "PRR": "PullRequestReview",
	"CC": "CommitComment", "DC": "DiscussionComment",
}

// identity is the same for both node IDs of one comment. gh asks only for a new comment's link, so its record has
// the legacy ID, and a comment that is gone cannot be looked up. It serves only to compare: an ID
// of a form that is not known stands for itself, which at worst has a step skipped.
func identity(nodeID string) string {
	prefix, encoded, _ := strings.Cut(nodeID, "_")
	packed, err := base64.RawURLEncoding.DecodeString(encoded)
	// A MessagePack array of a zero, the repository's number and the comment's.
	numbers, isTriple := strings.CutPrefix(string(packed), "\x93\x00")
	if err != nil || !isTriple || postTypes[prefix] == "" {
		return nodeID
	}
	_, numbers = cutNumber(numbers)
	number, rest := cutNumber(numbers)
	if number == "" || rest != "" {
		return nodeID
	}
	return write.LegacyID(postTypes[prefix], number)
}

// The bytes that follow each of MessagePack's marks for an unsigned integer.
var numberSizes = map[byte]int{0xcc: 1, 0xcd: 2, 0xce: 4, 0xcf: 8}

// cutNumber returns in decimal the integer that packed starts with, or "".
func cutNumber(packed string) (number, rest string) {
	const largestUnmarked = 0x7f
	if packed == "" {
		return "", ""
	}
	start, end := 1, 1+numberSizes[packed[0]]
	if packed[0] <= largestUnmarked {
		start = 0
	}
	if start == end || end > len(packed) {
		return "", ""
	}
	return new(big.Int).SetBytes([]byte(packed[start:end])).String(), packed[end:]
}
