package fakegithub

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// The MessagePack markers that appear in a node ID.
const (
	arrayOfTwo   = 0x92
	arrayOfThree = 0x93
	uint32Marker = 0xce
)

// irregularPrefixes holds the ID prefixes that are not the type's capitals.
var irregularPrefixes = map[string]string{
	"Bot": "BOT", "Label": "LA", "Milestone": "MI", "Ref": "REF", "Release": "RE",
	"ProjectV2": "PVT", "ProjectV2Item": "PVTI", "ProjectV2Field": "PVTF", "ProjectV2SingleSelectField": "PVTSSF",
}

func idPrefix(typeName string) string {
	if prefix, ok := irregularPrefixes[typeName]; ok {
		return prefix
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return r
		}
		return -1
	}, typeName)
}

// encodeID spells n's ID as if it were in repo, or else under its own owner.
func encodeID(n, repo *Node) string {
	container := repo
	if container == nil && n.Type != "Repository" {
		container = n.owner
	}
	packed := []byte{arrayOfTwo, 0}
	if container != nil {
		packed[0] = arrayOfThree
		packed = binary.BigEndian.AppendUint32(append(packed, uint32Marker), uint32(container.DatabaseID))
	}
	packed = binary.BigEndian.AppendUint32(append(packed, uint32Marker), uint32(n.DatabaseID))
	return idPrefix(n.Type) + "_" + base64.RawURLEncoding.EncodeToString(packed)
}

// ForgedID returns an ID that decodes to the repository repo yet names n,
// because GitHub ignores the repository number in an ID.
func (n *Node) ForgedID(repo string) string { return encodeID(n, n.server.Repo(repo)) }

// LegacyID returns n's ID in the older form, such as MDExOlB1bGxSZXF1ZXN0….
func (n *Node) LegacyID() string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "0%d:%s%d", len(n.Type), n.Type, n.DatabaseID))
}

// byID resolves an ID of either form by its type and object number, or returns nil.
func (s *Server) byID(id string) *Node {
	if prefix, payload, ok := strings.Cut(id, "_"); ok {
		packed, err := base64.RawURLEncoding.DecodeString(payload)
		ofTwo := len(packed) == 7 && packed[0] == arrayOfTwo
		ofThree := len(packed) == 12 && packed[0] == arrayOfThree
		wellFormed := ofTwo || ofThree
		if err != nil || !wellFormed {
			return nil
		}
		if n := s.nodes[int64(binary.BigEndian.Uint32(packed[len(packed)-4:]))]; n != nil && idPrefix(n.Type) == prefix {
			return n
		}
		return nil
	}
	plain, _ := base64.StdEncoding.DecodeString(id)
	digits := plain[max(0, len(plain)-len(strconv.Itoa(firstNumber))):]
	if n := s.byNumber(string(digits)); n != nil && n.LegacyID() == id {
		return n
	}
	return nil
}

// byNumber resolves a database ID, or returns nil.
func (s *Server) byNumber(digits string) *Node { return s.nodes[int64(integer(digits))] }
