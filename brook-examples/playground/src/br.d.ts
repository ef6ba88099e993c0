declare module "*.br" {
  const text: string;
  export default text;
}
