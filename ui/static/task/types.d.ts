// engine/spec.py

export interface FieldSpec {
  name: string;
  type?: "text" | "number" | "yes_no" | "date" | "choice";
  choices?: string[];
  description?: string;
  many?: boolean;
}

export type InputField = FieldSpec & { required?: boolean; example?: string };
