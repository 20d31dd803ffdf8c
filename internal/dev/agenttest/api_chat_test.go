//go:build agents

package agenttest

import "encoding/json"

// chat is OpenAI's Chat Completions API.
type chat struct{}

func (chat) route() string { return "/v1/chat/completions" }

func (chat) read(body []byte) (tools, results []string, err error) {
	var request struct {
		Tools    []struct{ Function struct{ Name string } }
		Messages []struct {
			Role    string
			Content any
		}
	}
	err = json.Unmarshal(body, &request)
	for _, tool := range request.Tools {
		tools = append(tools, tool.Function.Name)
	}
	for _, message := range request.Messages {
		if message.Role == "tool" {
			results = append(results, plain(message.Content))
		}
	}
	return tools, results, err
}

func (a chat) call(id, tool string, input object) []object {
	call := object{"index": 0, "id": id, "type": "function", "function": object{"name": tool, "arguments": encode(input)}}
	return a.turn("chat_"+id, "tool_calls", object{"role": "assistant", "tool_calls": list{call}})
}

func (a chat) say(text string) []object {
	return a.turn("chat_text", "stop", object{"role": "assistant", "content": text})
}

func (chat) turn(id, finish string, delta object) []object {
	chunk := func(delta object, finish any) object {
		choice := object{"index": 0, "delta": delta, "finish_reason": finish}
		return object{"id": id, "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": list{choice}}
	}
	return []object{chunk(delta, nil), chunk(object{}, finish)}
}
