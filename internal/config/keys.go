package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"dqsweep/internal/suggest"
)

// fieldsOf returns the keys of a section with their types, or nil if the type is not a section.
func fieldsOf(t reflect.Type) (fields map[string]reflect.Type) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		if key := field.Tag.Get("mapstructure"); key != "" && key != "-" {
			if fields == nil {
				fields = map[string]reflect.Type{}
			}
			fields[key] = field.Type
		}
	}
	return fields
}

// plainKeys lists the keys whose values can be written as one text, such as "spark.master".
func plainKeys(t reflect.Type, prefix string) (keys []string) {
	for key, field := range fieldsOf(t) {
		switch {
		case fieldsOf(field) != nil:
			keys = append(keys, plainKeys(field, prefix+key+".")...)
		case field.Kind() == reflect.Map, field.Kind() == reflect.Slice && fieldsOf(field.Elem()) != nil:
		default:
			keys = append(keys, prefix+key)
		}
	}
	return keys
}

// vetKeys refuses the keys that a type does not have, and spells the others with _ for -.
func vetKeys(value any, t reflect.Type, prefix string) (_ any, err error) {
	if t.Kind() == reflect.Slice && fieldsOf(t.Elem()) != nil && value != nil {
		items, ok := value.([]any)
		if !ok {
			return nil, fmt.Errorf("%s must be a list: start each entry with a dash", strings.TrimSuffix(prefix, "."))
		}
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = vetKeys(items[i], t.Elem(), prefix)
		}
		return items, err
	}
	fields := fieldsOf(t)
	if fields == nil || value == nil {
		return value, nil
	}
	section, ok := value.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("%s must hold keys with values, such as %s", sectionName(prefix), slices.Sorted(maps.Keys(fields))[0])
	}
	vetted := map[string]any{}
	for _, written := range slices.Sorted(maps.Keys(section)) {
		key := strings.ReplaceAll(written, "-", "_")
		if outer, inner, dotted := strings.Cut(key, "."); dotted && fields[outer] != nil {
			return nil, fmt.Errorf("write %s%s as %s, indented under %s", prefix, written, inner, outer)
		}
		if fields[key] == nil {
			return nil, suggest.Unknown("key", prefix+written, validKeys(t, prefix))
		}
		if _, twice := vetted[key]; twice {
			return nil, fmt.Errorf("%s%s is set twice, with - and with _", prefix, key)
		}
		if vetted[key], err = vetKeys(section[written], fields[key], prefix+key+"."); err != nil {
			return nil, err
		}
	}
	return vetted, nil
}

func sectionName(prefix string) string {
	if prefix == "" {
		return "the section"
	}
	return strings.TrimSuffix(prefix, ".")
}

func validKeys(t reflect.Type, prefix string) []string {
	keys := plainKeys(t, prefix)
	for key := range fieldsOf(t) {
		keys = append(keys, prefix+key)
	}
	if prefix == "" {
		keys = append(keys, "envs")
	}
	slices.Sort(keys)
	return keys
}
