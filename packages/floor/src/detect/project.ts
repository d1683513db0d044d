/** A folder that holds a manifest. Its files are named from that folder. */
export interface Project {
  files: readonly string[];
  /** Empty if there is no such file. */
  read(file: string): Promise<string>;
  /** Whether this folder, or one above it, has the file. */
  inherits(file: string): boolean;
}

export interface Commands {
  test?: string;
  lint?: string;
  types?: string;
}

export interface Ecosystem {
  name: string;
  /** Matches the names of the files that make a folder a project. */
  manifest: RegExp;
  /** Whether a project's test command leaves out the projects in the folders below it. */
  skipsNested?: boolean;
  commands(project: Project): Promise<Commands>;
}
