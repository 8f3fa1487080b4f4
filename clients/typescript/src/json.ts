// Reads JSON as the server does, which forgives more than protobuf's own reader.
import {
  fromJson,
  ScalarType,
  type DescEnum,
  type DescField,
  type DescMessage,
  type JsonObject,
  type JsonValue,
  type MessageShape,
} from "@bufbuild/protobuf";

/** Keys and enum values may have any case or spacing, and enum values may be short. */
export function readJson<Schema extends DescMessage>(
  schema: Schema,
  json: JsonValue,
): MessageShape<Schema> {
  return fromJson(schema, tidyMessage(schema, json));
}

function fold(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/[\s_-]/g, "");
}

function isObject(json: JsonValue): json is JsonObject {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

// Whatever is not understood is passed on as it is, for `fromJson` to refuse by name.
function tidyMessage(schema: DescMessage, json: JsonValue): JsonValue {
  if (!isObject(json) || schema.typeName.startsWith("google.protobuf.")) return json;
  const tidy = new Map<string, JsonValue>();
  for (const [key, value] of Object.entries(json)) {
    const field = schema.fields.find(({ name }) => fold(name) === fold(key));
    const name = field?.jsonName ?? key;
    if (tidy.has(name)) throw new Error(`${name} is given twice: give one only`);
    const item = (one: JsonValue) => (field ? tidyValue(field, one) : one);
    tidy.set(name, Array.isArray(value) ? value.map(item) : item(value));
  }
  return Object.fromEntries(tidy);
}

function tidyValue(field: DescField, json: JsonValue): JsonValue {
  if (field.fieldKind === "map") return json;
  if (field.message) return tidyMessage(field.message, json);
  if (typeof json !== "string") return json;
  if (field.enum) return fullName(field.enum, json);
  return field.scalar === ScalarType.STRING ? json : json.normalize("NFKC").trim();
}

function fullName(schema: DescEnum, text: string): string {
  const meant = schema.values.find(({ name, localName }) =>
    [name, localName].map(fold).includes(fold(text)),
  );
  return meant?.name ?? text;
}
