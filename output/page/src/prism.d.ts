// Prism's core has the API of the whole package, without its default languages.

declare module "prismjs/components/prism-core" {
  import * as Prism from "prismjs";
  export = Prism;
}
