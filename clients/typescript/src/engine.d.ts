/** What `npm run engine` builds. `local.ts` describes it. */
export declare class Engine {
  constructor(options: object);
}
